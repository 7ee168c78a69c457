// Package picturetest draws pictures for tests.
package picturetest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
)

// Draw returns a pattern of coloured blocks. One seed gives one picture at any size.
func Draw(seed uint64, width, height int) *image.RGBA {
	const blocks = 8
	random := rand.New(rand.NewPCG(seed, 1))
	var colours [blocks * blocks]color.RGBA
	for i := range colours {
		colours[i] = color.RGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
	}
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			m.SetRGBA(x, y, colours[y*blocks/height*blocks+x*blocks/width])
		}
	}
	return m
}

// PNG returns the pattern as a file, with the chunks after its header.
func PNG(seed uint64, width, height int, chunks ...[]byte) []byte {
	const header = 33
	var file bytes.Buffer
	_ = png.Encode(&file, Draw(seed, width, height))
	return slices.Concat(file.Bytes()[:header], slices.Concat(chunks...), file.Bytes()[header:])
}

// Chunk returns a part of a PNG file.
func Chunk(kind, body string) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), kind+body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// Huge returns a short PNG file that claims 60,000 pixels each way.
func Huge() []byte {
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"),
		Chunk("IHDR", "\x00\x00\xea\x60\x00\x00\xea\x60\x08\x06\x00\x00\x00"), Chunk("IDAT", "x"))
}

// JPEG returns the pattern as a file, with the segments at its start.
func JPEG(seed uint64, width, height int, segments ...[]byte) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, Draw(seed, width, height), nil)
	return slices.Concat(file.Bytes()[:2], slices.Concat(segments...), file.Bytes()[2:])
}

// Segment returns a part of a JPEG file.
func Segment(marker byte, body string) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

// XMP returns a packet with a credit.
func XMP(credit string) string {
	return `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" photoshop:Credit="` + credit + `"/></rdf:RDF></x:xmpmeta>`
}

// Credited returns a JPEG segment with a credit in XMP.
func Credited(credit string) []byte {
	return Segment(0xe1, "http://ns.adobe.com/xap/1.0/\x00"+XMP(credit))
}
