package io.schemacache.testkit;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.MysqlConnection;
import com.mysql.cj.NativeSession;
import com.mysql.cj.Query;
import com.mysql.cj.interceptors.QueryInterceptor;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.result.ResultSetFactory;
import com.mysql.cj.protocol.Resultset;
import com.mysql.cj.protocol.ServerSession;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a MySQL server stand in for StarRocks's, whose CREATE statements it would refuse. The JDBC
 * URL names this class.
 */
public final class AcceptedDdl implements QueryInterceptor {
  private @Nullable JdbcConnection connection;

  @Override
  public QueryInterceptor init(
      MysqlConnection opened, Properties settings, com.mysql.cj.log.Log log) {
    connection = (JdbcConnection) opened;
    return this;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T extends Resultset> @Nullable T preProcess(Supplier<String> sql, Query query) {
    if (!sql.get().startsWith("CREATE")) {
      return null;
    }
    JdbcConnection opened = requireNonNull(connection);
    try {
      return (T)
          ((NativeSession) opened.getSession())
              .execSQL(
                  null, "DO 0", -1, null, false, new ResultSetFactory(opened, null), null, false);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public <T extends Resultset> @Nullable T postProcess(
      Supplier<String> sql, Query query, T result, ServerSession session) {
    return null;
  }

  @Override
  public boolean executeTopLevelOnly() {
    return true;
  }

  @Override
  public void destroy() {}
}
