/** A YAML source's tables: what was declared, and how a row's shape maps to that. */
package io.schemacache.internal.declared;
