package io.schemacache.postgres.fix.value;

import io.schemacache.internal.runtime.Stop;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.Relation;
import io.schemacache.postgres.fix.table.TableFacts;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Stops at a column of a SQL table that the log lacks. Stock would give its value in the snapshot,
 * and NULL from then on.
 */
public final class SqlColumns implements MessageCheck {
  private final PostgresSourceFetchTaskContext context;
  private final PostgresSourceConfig config;
  private final List<String> named;

  public SqlColumns(
      PostgresSourceFetchTaskContext context, PostgresSourceConfig config, List<String> named) {
    this.context = context;
    this.config = config;
    this.named = named;
  }

  @Override
  public void describe(Relation relation) throws SQLException {
    Set<String> absent = new TreeSet<>(named);
    relation.columnNames().forEach(absent::remove);
    if (absent.isEmpty() || !context.getTableFilter().isIncluded(relation.table)) {
      return;
    }
    TableFacts facts = new TableFacts(context.getConnection().connection(), config, relation.table);
    for (String column : absent) {
      if (facts.generated.contains(column) || facts.unpublished.contains(column)) {
        throw Stop.at(
            relation.table,
            column,
            "is not in the log, since it is generated or the publication leaves it out. Take it out of the SQL table or compute it there, and start the job anew, with a snapshot.");
      }
    }
  }
}
