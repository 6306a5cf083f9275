package io.schemacache.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.cdc.cli.parser.YamlPipelineDefinitionParser;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.schema.Selectors;
import org.apache.flink.cdc.composer.definition.PipelineDef;
import org.jspecify.annotations.Nullable;

/** What the trial takes from a pipeline's YAML, as Flink CDC's own parser reads it. */
final class PipelineFile {
  private static final Pattern PLACE = Pattern.compile("line:? (\\d+), column:? (\\d+)");

  /** The stock type, whichever of the two the file names. */
  final String type;

  final Map<String, String> options = new TreeMap<>();

  private final Selectors included;
  private final @Nullable Selectors excluded;

  PipelineFile(Path file) throws CannotRun {
    PipelineDef pipeline = parse(file);
    this.type = pipeline.getSource().getType().replaceFirst("-cached$", "");
    if (!type.equals("mysql") && !type.equals("postgres")) {
      throw new CannotRun(
          "The source in "
              + file
              + " has type '"
              + pipeline.getSource().getType()
              + "'. The trial is for mysql and postgres.");
    }
    if (!factoryOf(type).isPresent()) {
      throw new CannotRun(
          "No lib folder has flink-cdc-pipeline-connector-"
              + type
              + ". Put its jar there, or name it with --jar.");
    }
    for (Map.Entry<String, String> option : pipeline.getSource().getConfig().toMap().entrySet()) {
      options.put(option.getKey(), option.getValue());
    }
    for (String key : new String[] {"hostname", "username", "password", "tables"}) {
      if (options.get(key) == null) {
        throw new CannotRun("The source in " + file + " has no " + key + ".");
      }
    }

    this.included = selectors("tables");
    this.excluded = options.containsKey("tables.exclude") ? selectors("tables.exclude") : null;
  }

  static Optional<DataSourceFactory> factoryOf(String type) {
    for (Factory factory : ServiceLoader.load(Factory.class)) {
      if (factory instanceof DataSourceFactory && factory.identifier().equals(type)) {
        return Optional.of((DataSourceFactory) factory);
      }
    }
    return Optional.empty();
  }

  boolean captures(String schema, String table) {
    return included.isMatch(TableId.tableId(schema, table)) && !excludes(schema, table);
  }

  boolean excludes(String schema, String table) {
    return excluded != null && excluded.isMatch(TableId.tableId(schema, table));
  }

  private Selectors selectors(String key) throws CannotRun {
    try {
      return new Selectors.SelectorsBuilder().includeTables(options.get(key)).build();
    } catch (IllegalArgumentException e) {
      throw new CannotRun("The source's '" + key + "' is no list of tables: " + e.getMessage());
    }
  }

  private static PipelineDef parse(Path file) throws CannotRun {
    String text;
    try {
      text = new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new CannotRun(
          file + (Files.exists(file) ? " cannot be read as a file." : " does not exist."));
    }
    try {
      return new YamlPipelineDefinitionParser().parse(text, new Configuration());
    } catch (RuntimeException e) {
      throw new CannotRun("Flink CDC refuses " + file + ": " + e.getMessage());
    } catch (Exception e) {
      // The parser's message quotes the line, which may hold the password.
      Matcher place = PLACE.matcher(String.valueOf(e.getMessage()));
      throw new CannotRun(
          file
              + " is not valid YAML in UTF-8"
              + (place.find()
                  ? ", near line " + place.group(1) + ", column " + place.group(2) + "."
                  : "."));
    }
  }
}
