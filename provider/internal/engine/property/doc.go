// Package property holds the seeded test that no object and no answer makes a template fail to evaluate.
// Its objects come from test/property; it lives here because only provider/ may import the engine.
package property
