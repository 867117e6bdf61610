/** JMH's benchmarks of the engine alone, under the shipped policy. */
package io.merapi.bench.engine;
