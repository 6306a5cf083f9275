/** The way into foreign classes, and what to do with what they throw. */
package io.schemacache.internal.reflect;
