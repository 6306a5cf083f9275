/** What every stage uses: the options, the connector as data, and the metrics. */
package io.schemacache.internal.runtime;
