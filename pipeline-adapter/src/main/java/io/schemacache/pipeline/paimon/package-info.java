/** The mend of Paimon's serializer, which is otherwise stock's. */
package io.schemacache.pipeline.paimon;
