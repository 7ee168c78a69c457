package render

import "strings"

var commonFlags = []string{
	"--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--hide-scrollbars", "--mute-audio", "--lang=en-US",

	// No way out but the protocol pipe.
	"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--block-new-web-contents",

	// Nothing of the browser's own.
	"--disable-background-networking", "--disable-component-update", "--disable-default-apps", "--disable-extensions",
	"--disable-sync", "--disable-breakpad", "--password-store=basic", "--use-mock-keychain",

	// A tab that nobody looks at must still run at full speed.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-hang-monitor",

	// Frames share the page's process, so that one snapshot holds them all. The browser
	// holds one page and no secret, which leaves site isolation nothing to protect.
	"--disable-site-isolation-trials",
	"--disable-features=" + strings.Join([]string{
		"IsolateSandboxedIframes", "BackForwardCache", "SpareRendererForSitePerProcess",
		"RenderDocument",           // the page takes over the blank tab's frame, which is ready
		"LocalNetworkAccessChecks", // the caller's transport decides what may be reached
		"MacAppCodeSignClone",      // or each browser that is killed leaves a copy of the app behind
		"ScriptStreaming",          // it would parse a script anew for each page of a tab
		"WebRtcHideLocalIpsWithMdns", "MediaRouter", "Translate", "OptimizationHints", "HttpsUpgrades",
	}, ","),
	// One process fewer to start. It has no network to speak to, and on Linux no sandbox to lose.
	"--enable-features=NetworkServiceInProcess2",

	"--disable-gpu", "--disable-dev-shm-usage", "--js-flags=--max-old-space-size=1024",
}

var drivenFlags = []string{
	"--enable-begin-frame-control", "--run-all-compositor-stages-before-draw", "--disable-threaded-animation",
	"--disable-threaded-scrolling", "--disable-checker-imaging", "--disable-new-content-rendering-timeout",
}
