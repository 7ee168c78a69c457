package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picturetest"
)

func look(t *testing.T, data []byte) *Look {
	t.Helper()
	l, err := LookAt(t.Context(), data, ReadHeader(data))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// exif returns a block with one tag, whose value fits in the entry.
func exif(entry string) string {
	return "MM\x00\x2a\x00\x00\x00\x08\x00\x01" + entry + "\x00\x00\x00\x00"
}

func TestCredits(t *testing.T) {
	artist := exif("\x01\x3b\x00\x02\x00\x00\x00\x04Lab\x00")
	iptc := picturetest.Segment(0xed, "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00\x00\x0a\x1c\x02\x6e\x00\x05Kiosk")
	for want, data := range map[string][]byte{
		"[{exif.artist Lab} {iptc.credit Kiosk} {xmp.credit Studio}]": picturetest.JPEG(1, 8, 8, picturetest.Segment(0xe1, exifMarker+artist), iptc, picturetest.Credited("Studio")),
		"[{xmp.credit after a bad block}]":                            picturetest.JPEG(1, 8, 8, picturetest.Segment(0xe1, exifMarker+"MM\x00\x2a\xff\xff"), picturetest.Credited("after a bad block")),
		"[{xmp.credit Студия}]":                                       picturetest.PNG(1, 8, 8, picturetest.Chunk("iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00"+picturetest.XMP("Студия"))),
		"[{exif.artist Lab}]":                                         picturetest.PNG(1, 8, 8, picturetest.Chunk("tEXt", fmt.Sprintf("Raw profile type exif\x00\nexif\n32\n%x", exifMarker+artist))),
		"[{xmp.credit wide}]":                                         picturetest.JPEG(1, 8, 8, picturetest.Segment(0xe1, xmpMarker+"\x00"+strings.Join(strings.Split(picturetest.XMP("wide"), ""), "\x00"))),
		"[{iptc.credit Kiosk}]":                                       picturetest.PNG(1, 8, 8, picturetest.Chunk("tEXt", fmt.Sprintf("Raw profile type iptc\x00\niptc\n10\n%x", "\x1c\x02\x6e\x00\x05Kiosk"))),
	} {
		if got := fmt.Sprint(Credits(data, ReadHeader(data).Format)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for end := range data {
			Credits(data[:end], ReadHeader(data[:end]).Format) // a file may break off anywhere
		}
	}
}

func TestCopiesAndLikenesses(t *testing.T) {
	for seed := range uint64(10) {
		original := look(t, picturetest.PNG(seed, 800, 600))
		if !original.IsCopyOf(look(t, picturetest.JPEG(seed, 200, 150))) {
			t.Errorf("%d: a smaller JPEG is no copy", seed)
		}
		if stretched := look(t, picturetest.PNG(seed, 200, 200)); original.IsCopyOf(stretched) || !original.Resembles(stretched) {
			t.Errorf("%d: a stretched picture should be alike, and no copy", seed)
		}
		if original.Resembles(look(t, picturetest.PNG(seed+1, 200, 150))) {
			t.Errorf("%d: another picture is alike", seed)
		}
	}
}

func TestBadFilesAreNotDecoded(t *testing.T) {
	for want, data := range map[string][]byte{
		"claims 60000 × 60000": picturetest.Huge(), "corrupt": picturetest.PNG(1, 80, 80)[:60], "no JPEG": []byte("<html>"),
		"over 500 scans":      picturetest.JPEG(1, 8, 8, picturetest.Segment(0xfe, strings.Repeat("\xff\xda", maxScans))),
		ErrNotDecoded.Error(): []byte("RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x63\x00\x00\x63\x00\x00"), // an animation
	} {
		if _, err := LookAt(t.Context(), data, ReadHeader(data)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDecodingWaitsForMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_ = decoding.Acquire(t.Context(), decodingMemory-1000)
		defer decoding.Release(decodingMemory - 1000)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		data := picturetest.PNG(1, 80, 80)
		if _, err := LookAt(ctx, data, ReadHeader(data)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestFit(t *testing.T) {
	for format := range encoders {
		want := Header{Format: format, Size: image.Pt(90, 30)}
		if data, err := Fit(t.Context(), picturetest.PNG(1, 64, 64), want); err != nil || ReadHeader(data) != want {
			t.Errorf("%s: got %v, %v", format, ReadHeader(data), err)
		}
	}
	if _, err := Fit(t.Context(), picturetest.PNG(1, 64, 64), Header{Format: AVIF, Size: image.Pt(9, 9)}); err == nil {
		t.Error("AVIF was written")
	}
}

func TestFitTurnsAPhoneUpright(t *testing.T) {
	data := picturetest.JPEG(1, 256, 128, picturetest.Segment(0xe1, exifMarker+exif("\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00")))
	fitted, err := Fit(t.Context(), data, Header{Format: PNG, Size: image.Pt(128, 256)})
	if err != nil || ReadHeader(data).Size != image.Pt(128, 256) {
		t.Fatal(ReadHeader(data), err)
	}
	shown, _, _ := image.Decode(bytes.NewReader(fitted))
	got, want := shown.(*image.RGBA).RGBAAt(120, 16), picturetest.Draw(1, 256, 128).RGBAAt(16, 8)
	if _, largest := difference([]byte{got.R, got.G, got.B}, []byte{want.R, want.G, want.B}); largest > 10 {
		t.Errorf("the top right is %v, want the stored top left, %v", got, want)
	}
}

func TestResamplingBoundsItsMemory(t *testing.T) {
	source := image.NewGray(image.Rect(0, 0, 3000, 3000))
	for _, side := range []int{1400, 1600} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := resampled(source, source.Rect, image.Pt(side, side))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; got.Rect.Size() != image.Pt(side, side) || used > 120_000_000 {
			t.Errorf("%v took %d bytes", got.Rect, used)
		}
	}
}

func TestALongXMPPacket(t *testing.T) {
	packet := `<x xmlns:rdf="` + rdfNamespace + `"><rdf:RDF><rdf:Description><dc:creator><rdf:Seq><rdf:li>A</rdf:li> <rdf:li>B</rdf:li></rdf:Seq></dc:creator>` +
		`<cc:license rdf:resource="C"/><plus:Licensor><plus:LicensorURL>D</plus:LicensorURL></plus:Licensor>` + strings.Repeat("<a/>", 1_000_000)
	data := picturetest.PNG(1, 8, 8, picturetest.Chunk("iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00"+packet))
	wantLittleMemory(t, func() {
		if got := fmt.Sprint(Credits(data, PNG)); got != "[{xmp.creator A; B} {xmp.license C} {xmp.licensor D}]" {
			t.Error(got)
		}
	})
}

func TestAPhotoThatFitsLosesItsPosition(t *testing.T) {
	const gpsPointer = "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x88\x25\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00"
	want := Header{Format: JPEG, Size: image.Pt(300, 200)}
	for metadata, isKept := range map[string]bool{
		gpsPointer: false, xmpMarker + `<x exif:GPSLatitude="48,51N"/>`: false, xmpMarker + `<x dc:creator="Kettles"/>`: true,
	} {
		fitted, err := Fit(t.Context(), picturetest.JPEG(1, 300, 200, picturetest.Segment(0xe1, metadata)), want)
		if err != nil || bytes.Contains(fitted, []byte(metadata)) != isKept {
			t.Errorf("%q: kept is not %v (%v)", metadata, isKept, err)
		}
	}
}
