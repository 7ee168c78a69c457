package platform

import "github.com/unscripted-project/unscripted/analyzer/message"

var (
	reactPanels = message.New("platform.react.panel", "In a component library, keep closed panels mounted: forceMount in Radix and "+
		"shadcn/ui (and hide [data-state=closed] and [data-state=inactive] panels with CSS), keepMounted in Base UI and Mantine, "+
		"unmount set to false in Headless UI.")
	vuePanels = message.New("platform.vue.panel", "In Vue, switch the panels with v-show, not v-if.")
)

// known lists the more specific before the more general. Each call makes a list that may be changed.
func known() []Platform {
	return []Platform{
		{
			Name: "Next.js", Marks: []string{"/_next/static/", "id=__NEXT_DATA__", "self.__next_f"},
			Fixes: fixes{
				Text: message.New("platform.nextjs", "In Next.js, load the data in getServerSideProps or getStaticProps, not in useEffect, "+
					"SWR or a component imported with ssr: false."),
				Panel:  reactPanels,
				Stream: message.New("platform.nextjs.stream", "In Next.js, remove this route's loading.js, or move the main text out of <Suspense>."),
				Head: message.New("platform.nextjs.head", "Next.js streams the result of a slow generateMetadata into the body: set "+
					"htmlLimitedBots: /.*/ in next.config to keep it in the head."),
				Redirect: message.New("platform.nextjs.redirect", "In Next.js, redirect() under loading.js or <Suspense> comes after the 200: "+
					"call it outside them, or use redirects in next.config."),
				Markup: message.New("platform.nextjs.markup", "In Next.js, write a plain <script type=\"application/ld+json\"> "+
					"with dangerouslySetInnerHTML in the page: <Script> from next/script adds it only in the browser."),
			},
			Cases: []Case{
				{
					Marks: []string{"data-dgst=BAILOUT_TO_CLIENT_SIDE_RENDERING", "data-dgst=\n"},
					Fix: message.New("platform.nextjs.bailout", "Next.js left a part of this page to the browser, which it calls a bailout. Under "+
						"that Suspense boundary, a component calls useSearchParams() or is imported with ssr: false. Import it without ssr: false, or "+
						"read searchParams in the page and pass them down. Load its data on the server too, not in useEffect."),
				},
				{
					Marks: []string{"self.__next_f"},
					Fix: message.New("platform.nextjs.app",
						"In Next.js, await the data in a Server Component and pass it down as props, instead of loading it in useEffect or SWR."),
				},
			},
		},
		{
			Name: "Nuxt", Marks: []string{"/_nuxt/", "id=__nuxt"},
			Fixes: fixes{
				Text: message.New("platform.nuxt", "In Nuxt, keep ssr on and load the data with useFetch or useAsyncData, not in onMounted, "+
					"with server: false or inside <ClientOnly>."),
				Panel: message.New("platform.nuxt.panel",
					"In Vue, switch the panels with v-show, not v-if. In Nuxt UI and Reka UI, set unmount-on-hide to false."),
				Markup: message.New("platform.nuxt.markup", "In Nuxt, give it to useHead in setup, not in onMounted."),
			},
		},
		{
			Name: "SvelteKit", Marks: []string{"/_app/immutable/", "data-sveltekit-"},
			Fixes: fixes{
				Text: message.New("platform.sveltekit",
					"In SvelteKit, load the data in a load function, not in onMount, and do not set ssr = false for this route."),
			},
		},
		{
			Name: "React Router", Marks: []string{"__remixContext", "__reactRouterContext"},
			Fixes: fixes{
				Text: message.New("platform.reactrouter", "In React Router or Remix, load the data in the route's loader, not in clientLoader or "+
					"useEffect, and keep ssr on or prerender the route."),
			},
		},
		{
			Name: "Gatsby", Marks: []string{"id=___gatsby"},
			Fixes: fixes{
				Text: message.New("platform.gatsby", "In Gatsby, get the data with a page query or getServerData, not in useEffect."),
			},
		},
		{
			Name: "Astro", Marks: []string{"<astro-island", "generator=Astro"},
			Fixes: fixes{
				Text: message.New("platform.astro", "In Astro, load the data in the page's front matter, and use client:load where the component "+
					"has client:only or server:defer."),
			},
		},
		{
			Name: "Docusaurus", Marks: []string{"id=__docusaurus"},
			Fixes: fixes{
				Text: message.New("platform.docusaurus",
					"In Docusaurus, move the text out of <BrowserOnly> and useEffect, into the Markdown or a plugin that loads it at build time."),
			},
		},
		{
			Name: "VitePress", Marks: []string{"generator=VitePress", "__VP_HASH_MAP__"},
			Fixes: fixes{
				Text: message.New("platform.vitepress", "In VitePress, move the text out of <ClientOnly>, defineClientComponent and onMounted. "+
					"Load data at build time, with a data loader (a .data.js file)."),
				Panel: vuePanels,
			},
		},
		{
			Name: "Docsify", Marks: []string{"$docsify"}, BrowserOnly: true,
			Fixes: fixes{
				Text: message.New("platform.docsify",
					"Docsify builds every page in the browser. Publish the same Markdown with a static site generator."),
			},
		},
		{
			Name: "Swagger UI", Marks: []string{"swagger-ui-bundle", "SwaggerUIBundle", "id=swagger-ui"}, BrowserOnly: true,
			Fixes: fixes{
				Text: message.New("platform.swaggerui", "Swagger UI builds the reference in the browser. Generate static HTML from the same "+
					"OpenAPI file, as redocly build-docs does, and publish that page too."),
			},
		},
		{
			Name: "Redoc", Marks: []string{"<redoc", "redoc.standalone"}, BrowserOnly: true,
			Fixes: fixes{
				Text: message.New("platform.redoc", "Prerender the reference with redocly build-docs, and serve that file."),
			},
		},
		{
			Name: "Wix", Marks: []string{"generator=Wix.com", "static.parastorage.com"},
			Fixes: fixes{
				Text: message.New("platform.wix", "In Wix, put the text in native elements or a CMS dataset, not in an HTML embed or an app's "+
					"frame. In Velo, return the query's promise from $w.onReady."),
			},
		},
		{
			Name: "Squarespace", Marks: []string{"static1.squarespace.com", "SQUARESPACE_CONTEXT"},
			Fixes: fixes{
				Text: message.New("platform.squarespace", "In Squarespace, put the text in native blocks, not in a code or embed block that loads it."),
			},
		},
		{
			Name: "Shopify", Marks: []string{"Shopify.theme", "cdn/shopifycloud/"},
			Fixes: fixes{
				Text: message.New("platform.shopify",
					"In Shopify, print the text with Liquid in the theme, from the product or its metafields, not with an app's script."),
			},
		},
		{
			Name: "Webflow", Marks: []string{"data-wf-site"},
			Fixes: fixes{
				Text: message.New("platform.webflow",
					"In Webflow, put the text in native elements or a CMS collection list, not in a code embed that loads it."),
			},
		},
		{
			Name: "Framer", Marks: []string{"generator=Framer", "data-framer-hydrate"},
			Fixes: fixes{
				Text: message.New("platform.framer",
					"In Framer, put the text in native layers or the CMS, not in Fetch, an embed or a code component that loads it."),
			},
		},
		{
			Name: "Tilda", Marks: []string{"data-tilda-project-id", "tildacdn."},
			Fixes: fixes{
				Text: message.New("platform.tilda", "Tilda loads catalogue and feed blocks by script. Repeat what matters in ordinary text "+
					"blocks, and link to each product's or post's own page."),
			},
		},
		{
			Name: "Bubble", Marks: []string{"bubble_page_load_id", "_bubble_page_load_data"}, BrowserOnly: true,
			Fixes: fixes{
				Text: message.New("platform.bubble", "Bubble builds pages in the browser. Put a prerendering service in front of it, or publish "+
					"this page with a tool that serves HTML."),
			},
		},
		{
			Name: "WordPress", Marks: []string{"generator=WordPress", "/wp-includes/", "/wp-content/themes/"},
			Fixes: fixes{
				Text: message.New("platform.wordpress",
					"In WordPress, have the theme or plugin print the text in PHP: turn off its AJAX or lazy-loading option for this block."),
				Noindex: message.New("platform.wordpress.noindex", "In WordPress, open Settings, Reading, and untick “Discourage search engines "+
					"from indexing this site”. If that is off, look at this page's setting in your SEO plugin."),
			},
		},
		{
			Name: "Drupal", Marks: []string{"generator=Drupal", "data-drupal-selector"},
			Fixes: fixes{
				Text: message.New("platform.drupal", "In Drupal, render the block or view with the page, not through AJAX."),
			},
		},
		{
			Name: "Angular", Marks: []string{"ng-version"},
			Fixes: fixes{
				Text: message.New("platform.angular", "In Angular, turn on server-side rendering (ng add @angular/ssr), load the data with "+
					"HttpClient or a resolver, and keep the text out of @defer blocks."),
			},
		},
		{
			Name: "Blazor", Marks: []string{"_framework/blazor."},
			Fixes: fixes{
				Text: message.New("platform.blazor",
					"In Blazor, use static server rendering or turn prerendering on, and load the data in OnInitializedAsync."),
			},
		},
		{
			Name: "Ember", Marks: []string{"ember-application"},
			Fixes: fixes{
				Text: message.New("platform.ember", "In Ember, render on the server with FastBoot, or prerender the route."),
			},
		},
		{
			Name: "htmx", Marks: []string{"hx-get"},
			Fixes: fixes{
				Text: message.New("platform.htmx",
					"With htmx, include the fragment in the page itself, not through hx-trigger=\"load\" or \"revealed\"."),
			},
		},
		{
			Name: "Vue", Marks: []string{"data-v-app", "data-server-rendered"}, Library: true,
			Fixes: fixes{
				Text: message.New("platform.vue", "Vue renders this text in the browser. Render it on the server or at build time, with Nuxt, "+
					"vite-ssg or createSSRApp, and load its data there too."),
				Panel: vuePanels,
			},
		},
		{
			Name: "React", Marks: []string{"data-reactroot", "react-dom."}, BundleMark: "__reactContainer$", Library: true,
			Fixes: fixes{
				Text: message.New("platform.react", "React renders this text in the browser. Render it on the server or at build time, with "+
					"Next.js, React Router or react-dom/server, and load its data there, not in useEffect."),
				Panel: reactPanels,
			},
		},
	}
}
