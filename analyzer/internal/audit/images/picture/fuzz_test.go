package picture

import (
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picturetest"
)

func addSeeds(f *testing.F) {
	artist := exif("\x01\x3b\x00\x02\x00\x00\x00\x04Lab\x00")
	f.Add(picturetest.JPEG(1, 8, 8, picturetest.Segment(0xe1, exifMarker+artist), picturetest.Credited("Studio"),
		picturetest.Segment(0xed, "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00\x00\x0a"+"\x1c\x02\x6e\x00\x05Kiosk")))
	f.Add(picturetest.PNG(1, 8, 8, picturetest.Chunk("eXIf", artist), picturetest.Chunk("iTXt", "Author\x00\x00\x00\x00\x00Studio")))
	f.Add(picturetest.Huge())
	f.Add([]byte("RIFF\x38\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x08\x00\x00\x00\x07\x00\x00\x07\x00\x00EXIF\x1a\x00\x00\x00" + artist))
	f.Add([]byte("\x00\x00\x00\x10ftypavif\x00\x00\x00\x00\x00\x00\x00\x30meta\x00\x00\x00\x00\x00\x00\x00\x24iprp\x00\x00\x00\x1cipco" +
		"\x00\x00\x00\x14ispe\x00\x00\x00\x00\x00\x00\x00\x08\x00\x00\x00\x08"))
	f.Add([]byte(`<svg width="8px" viewBox="0,0 8 8"/>`))
}

// wantLittleMemory fails a reader that believes a length in the file. Thirty of them run at once.
func wantLittleMemory(t *testing.T, read func()) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	read()
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 50_000_000 {
		t.Errorf("it took %d bytes", used)
	}
}

func FuzzReadHeader(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		var h Header
		wantLittleMemory(t, func() { h = ReadHeader(data) })
		if h.Size.X < 0 || h.Size.Y < 0 || h.Format == "" && h != (Header{}) {
			t.Errorf("got %+v", h)
		}
		if memory, err := memoryToDecode(data, h); err == nil && (memory <= 0 || memory > decodingMemory) {
			t.Errorf("%+v would be decoded in %d bytes", h, memory)
		}
	})
}

func FuzzCredits(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		var found credits
		wantLittleMemory(t, func() { found = Credits(data, ReadHeader(data).Format) })
		if len(found) > maxCredits {
			t.Errorf("%d credits", len(found))
		}
		for _, c := range found {
			if c.Field == "" || c.Value == "" || !utf8.ValidString(c.Value) || utf8.RuneCountInString(c.Value) > 301 || strings.ContainsAny(c.Value, "\x00\n") {
				t.Errorf("got %q", c)
			}
		}
	})
}
