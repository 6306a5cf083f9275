/** The rows of StarRocks's stream loads. */
package io.schemacache.pipeline.starrocks;
