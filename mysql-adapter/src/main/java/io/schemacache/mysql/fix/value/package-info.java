/** Values that stock gives wrongly, and changes that it cannot read. */
package io.schemacache.mysql.fix.value;
