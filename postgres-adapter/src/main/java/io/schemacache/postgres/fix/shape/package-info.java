/** How a pipeline's tables change, by the log's relations and the catalog. */
package io.schemacache.postgres.fix.shape;
