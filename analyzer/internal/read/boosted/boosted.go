// Package boosted applies a model of gradient-boosted trees. The libraries for it parse a text format, which takes
// longer than a small page's whole analysis.
//
// A model is stored as little-endian numbers: three uint32 that count its features, trees and nodes, a uint32 for each
// tree's first node, and then the nodes.
package boosted

import (
	"encoding/binary"
	"math"
)

// A Model gives a likelihood for a list of features.
type Model struct {
	Features int
	roots    []uint32
	nodes    []node
}

// A node is a leaf with its value if it has no right child. Else the next node is its left child, for a feature up to the value.
type node struct {
	value float32
	// right counts the nodes to the right child.
	feature, right uint16
}

// Read returns a stored model. The data must be sound.
func Read(data []byte) *Model {
	next := func() uint32 {
		word := binary.LittleEndian.Uint32(data)
		data = data[4:]
		return word
	}
	m := &Model{Features: int(next())}
	m.roots = make([]uint32, next())
	m.nodes = make([]node, next())
	for i := range m.roots {
		m.roots[i] = next()
	}
	for i := range m.nodes {
		value, links := next(), next()
		m.nodes[i] = node{math.Float32frombits(value), uint16(links), uint16(links >> 16)}
	}
	return m
}

// Likelihood runs from 0 to 1.
func (m *Model) Likelihood(features []float32) float32 {
	var sum float32
	for _, at := range m.roots {
		n := m.nodes[at]
		for n.right != 0 {
			if features[n.feature] <= n.value {
				at++
			} else {
				at += uint32(n.right)
			}
			n = m.nodes[at]
		}
		sum += n.value
	}
	return float32(1 / (1 + math.Exp(-float64(sum))))
}
