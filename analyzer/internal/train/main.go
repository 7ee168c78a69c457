// Command train writes the examples from which train.py makes the model of main text. See "make model".
//
//	train WCXB/dev OUT
//
// OUT.features gets each example's features, as little-endian float32. OUT.jsonl gets a line for each page.
package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// A label is what the benchmark says of a page.
type label struct {
	URL   string `json:"url"`
	Truth struct {
		Main string `json:"main_content"`
	} `json:"ground_truth"`
}

type line struct {
	ID, Site, Truth string
	Texts           []string
	Words           [][]string
	Thresholds      []float32
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: train WCXB/dev OUT")
	}
	if err := writeExamples(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writeExamples(folder, out string) error {
	labels, err := filepath.Glob(filepath.Join(folder, "ground-truth", "*.json"))
	if err != nil || len(labels) == 0 {
		return errors.New(folder + " has no ground-truth/*.json")
	}
	featureFile, err := os.Create(out + ".features")
	if err != nil {
		return err
	}
	lineFile, err := os.Create(out + ".jsonl")
	if err != nil {
		return err
	}
	features, lines := bufio.NewWriter(featureFile), json.NewEncoder(lineFile)
	for _, file := range labels {
		id := strings.TrimSuffix(filepath.Base(file), ".json")
		l, examples, err := readPage(file, filepath.Join(folder, "html", id+".html.gz"))
		if err != nil {
			return err
		}
		l.ID = id
		for _, example := range examples {
			l.Texts, l.Words = append(l.Texts, example.Text), append(l.Words, example.Words)
			l.Thresholds = append(l.Thresholds, example.Threshold)
			if err := binary.Write(features, binary.LittleEndian, example.Features); err != nil {
				return err
			}
		}
		if err := lines.Encode(l); err != nil {
			return err
		}
	}
	return errors.Join(features.Flush(), featureFile.Close(), lineFile.Close())
}

func readPage(labelFile, htmlFile string) (line, []page.Example, error) {
	var l label
	text, err := os.ReadFile(labelFile)
	if err != nil {
		return line{}, nil, err
	}
	if err := json.Unmarshal(text, &l); err != nil {
		return line{}, nil, err
	}
	body, err := unzip(htmlFile)
	if err != nil {
		return line{}, nil, err
	}
	result := line{Site: l.URL, Truth: l.Truth.Main}
	if u, err := weburl.Parse(l.URL); err == nil {
		result.Site = weburl.Site(u)
	}
	document, err := page.ReadServed(context.Background(), body, "text/html; charset=utf-8", &url.URL{})
	if err != nil {
		log.Printf("%s counts as a page without text: %v", htmlFile, err)
		return result, nil, nil
	}
	return result, page.Examples(document.Root), nil
}

func unzip(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unzipped)
}
