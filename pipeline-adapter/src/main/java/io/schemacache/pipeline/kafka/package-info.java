/** The keys and values of Kafka's messages. */
package io.schemacache.pipeline.kafka;
