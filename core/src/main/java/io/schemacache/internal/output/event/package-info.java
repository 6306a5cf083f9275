/** From a record to an event: plans, hand-overs, verification and counters. */
package io.schemacache.internal.output.event;
