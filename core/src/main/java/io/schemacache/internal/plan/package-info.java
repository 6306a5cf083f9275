/** The one way to run a plan: find it, run it, verify it, or hand over and say why. */
package io.schemacache.internal.plan;
