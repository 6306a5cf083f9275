/** One class for each fault of the stock MySQL source. <b>Not API.</b> */
package io.schemacache.mysql.fix;
