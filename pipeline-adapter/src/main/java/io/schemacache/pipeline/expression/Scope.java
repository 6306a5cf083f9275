package io.schemacache.pipeline.expression;

import io.schemacache.internal.runtime.Stop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.source.SupportedMetadataColumn;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.runtime.operators.transform.ProjectionColumn;
import org.apache.flink.cdc.runtime.parser.TransformParser;
import org.apache.flink.cdc.runtime.parser.metadata.MetadataColumns;
import org.codehaus.commons.compiler.CompileException;
import org.jspecify.annotations.Nullable;

/** The names that a rule's expressions can use for one table. */
public final class Scope {
  /** A name's value. */
  static final class Variable {
    final Class<?> type;
    final Input input;

    Variable(Class<?> type, Input input) {
      this.type = type;
      this.input = input;
    }
  }

  final StockLanguage language;
  final SupportedMetadataColumn[] metadata;
  final Schema schema;
  private final TableId table;
  private final Map<String, Variable> defined = new HashMap<>();
  private final Map<String, Integer> aliases = new HashMap<>();

  public Scope(
      TableId table, Schema schema, SupportedMetadataColumn[] metadata, StockLanguage language) {
    this.table = table;
    this.schema = schema;
    this.metadata = metadata;
    this.language = language;
    for (SupportedMetadataColumn column : metadata) {
      defined.put(
          column.getName(),
          new Variable(column.getJavaClass(), image -> column.read(image.change.meta())));
    }
    defined.put(
        MetadataColumns.DEFAULT_NAMESPACE_NAME,
        new Variable(String.class, image -> table.getNamespace()));
    defined.put(
        MetadataColumns.DEFAULT_SCHEMA_NAME,
        new Variable(String.class, image -> table.getSchemaName()));
    defined.put(
        MetadataColumns.DEFAULT_TABLE_NAME,
        new Variable(String.class, image -> table.getTableName()));
    defined.put(
        MetadataColumns.DEFAULT_DATA_EVENT_TYPE,
        new Variable(String.class, image -> image.change.opTypeString(image.isAfter)));
  }

  /** Returns a new scope of the same table. */
  public Scope copy() {
    return new Scope(table, schema, metadata, language);
  }

  /** Adds a computed column, which hides the table's column of that name. */
  public void define(String name, DataType type, Input value) {
    defined.putIfAbsent(name, new Variable(language.javaClassOf(type), value));
  }

  /** Adds a name for one of the table's columns. */
  public void alias(String name, int column) {
    aliases.put(name, column);
  }

  /** Returns the place of the table's column that a name stands for, or -1. */
  public int columnNamed(String name) {
    return defined.containsKey(name)
        ? -1
        : aliases.getOrDefault(name, schema.getColumnNames().indexOf(name));
  }

  /** Returns a projection's columns, as stock makes them. */
  public List<ProjectionColumn> columnsOf(String projection) {
    return TransformParser.generateProjectionColumns(
        projection, schema.getColumns(), language.userFunctions, metadata);
  }

  /**
   * Returns a projection's expressions by their columns' names, with the casts that stock's
   * validator adds.
   */
  public Map<String, SqlNode> expressionsOf(String projection) {
    SqlSelect select = TransformParser.parseSelect("SELECT " + projection + " FROM TB");
    select.setSelectList(
        new SqlNodeList(
            select.getSelectList().stream()
                .filter(item -> !(item instanceof SqlIdentifier && ((SqlIdentifier) item).isStar()))
                .collect(Collectors.toList()),
            SqlParserPos.ZERO));
    language.validate(select, this);
    Map<String, SqlNode> expressions = new HashMap<>();
    for (SqlNode item : select.getSelectList()) {
      boolean isNamed = item.getKind() == SqlKind.AS;
      expressions.put(
          Mender.nameOf(isNamed ? ((SqlCall) item).operand(1) : (SqlIdentifier) item),
          isNamed ? ((SqlCall) item).operand(0) : item);
    }
    return expressions;
  }

  /**
   * Takes the column that the expression computes, if any, and the rule's text. Throws {@link Stop}
   * if it cannot be compiled.
   */
  public Formula compile(SqlNode expression, @Nullable String column, String rule) {
    String place =
        (column == null ? "" : "column " + column + " of ") + "table " + table + ", by the " + rule;
    try {
      Script script = new Script(language);
      return script.compile(new Mender(this, script).mend(expression), place);
    } catch (CompileException | RuntimeException e) {
      throw new Stop(
          "The transform of "
              + place
              + ", cannot be computed: "
              + e.getMessage()
              + ". Change the rule, and go on from the last checkpoint.");
    }
  }

  Variable variable(String name) {
    int column = columnNamed(name);
    if (column < 0) {
      return Optional.ofNullable(defined.get(name))
          .orElseThrow(() -> new IllegalArgumentException("the table has no column " + name));
    }
    DataType type = schema.getColumns().get(column).getType();
    RecordData.FieldGetter getter = RecordData.createFieldGetter(type.nullable(), column);
    Class<?> inJava = language.javaClassOf(type);
    return new Variable(
        inJava,
        image -> {
          Object value = getter.getFieldOrNull(image.row);
          return value == null || value.getClass() == inJava
              ? value
              : inJava == String.class ? value.toString() : language.toJava(value, type);
        });
  }
}
