/**
 * What the stages after the source share: their stores of plans, their log line and their fixes.
 */
package io.schemacache.pipeline.stage;
