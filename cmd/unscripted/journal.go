package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"syscall"
)

// A journalFile is the journal of --state, with an entry on each line.
type journalFile struct {
	name string
	// file is nil until the entries have been read.
	file *os.File
}

// Entries takes the file for this process alone, and drops a last line that was cut off.
func (j *journalFile) Entries(context.Context) (entries [][]byte, err error) {
	j.file, err = os.OpenFile(j.name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--state: %w", err)
	}
	if errors.Is(syscall.Flock(int(j.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("--state: another crawl is using %s", j.name)
	}
	const opening = `{"Journal":"unscripted `
	lines := bufio.NewReader(j.file)
	if start, _ := lines.Peek(len(opening)); !bytes.HasPrefix([]byte(opening), start) {
		return nil, fmt.Errorf("--state: %s is not the journal of a crawl; choose another name", j.name)
	}
	var whole int64
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return entries, j.file.Truncate(whole)
		} else if err != nil {
			return nil, fmt.Errorf("--state: %w", err)
		}
		entries, whole = append(entries, line), whole+int64(len(line))
	}
}

func (j *journalFile) Append(_ context.Context, entry []byte) error {
	_, err := j.file.Write(append(entry, '\n'))
	return err
}

// finish keeps only the head, so that the same command reads the site afresh instead of passing a gate on old results.
func (j *journalFile) finish() error {
	if j.file == nil {
		return nil
	}
	head, err := bufio.NewReader(io.NewSectionReader(j.file, 0, math.MaxInt64)).ReadBytes('\n')
	if err == nil {
		err = j.file.Truncate(int64(len(head)))
	}
	if err != nil {
		return fmt.Errorf("--state: %w", err)
	}
	return nil
}

func (j *journalFile) close() { j.file.Close() }
