/** What the fixes for stock's faults share, and the fixes that both databases need. */
package io.schemacache.internal.fix;
