// SPDX-License-Identifier: MIT

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.druid.data.input.ColumnsFilter;
import org.apache.druid.data.input.InputFormat;
import org.apache.druid.data.input.InputRow;
import org.apache.druid.data.input.InputRowSchema;
import org.apache.druid.data.input.impl.ByteEntity;
import org.apache.druid.data.input.impl.DimensionsSpec;
import org.apache.druid.data.input.impl.TimestampSpec;
import org.apache.druid.frame.Frame;
import org.apache.druid.frame.FrameType;
import org.apache.druid.frame.allocation.ArenaMemoryAllocatorFactory;
import org.apache.druid.frame.read.FrameReader;
import org.apache.druid.frame.write.FrameWriters;
import org.apache.druid.java.util.common.DateTimes;
import org.apache.druid.java.util.common.StringUtils;
import org.apache.druid.java.util.common.guava.Sequences;
import org.apache.druid.query.Query;
import org.apache.druid.query.scan.ScanQuery;
import org.apache.druid.query.scan.ScanQueryEngine;
import org.apache.druid.segment.ColumnSelectorFactory;
import org.apache.druid.segment.CursorBuildSpec;
import org.apache.druid.segment.CursorFactory;
import org.apache.druid.segment.RowAdapters;
import org.apache.druid.segment.RowBasedSegment;
import org.apache.druid.segment.column.ColumnType;
import org.apache.druid.segment.column.RowSignature;
import org.apache.druid.segment.transform.ExpressionTransform;

/**
 * Evaluates, on each of the JSON texts in "records", the "expression" of a transform or a planned
 * scan "query". Each of the "results" is {"values": […]} or {"error": …}. A query gives one value
 * for each of its rows, that of its first "columns".
 */
public final class Engine {
  private static final InputRowSchema SCHEMA = new InputRowSchema(
      new TimestampSpec("__time", "auto", DateTimes.EPOCH), DimensionsSpec.EMPTY, ColumnsFilter.all());
  private static final InputFormat JSON = Rig.DRUID.convertValue(Map.of("type", "json"), InputFormat.class);

  private interface Evaluator {
    List<?> evaluate(InputRow row);
  }

  public static void main(String[] arguments) throws Exception {
    Rig.serve(Engine::answer);
  }

  private static Object answer(JsonNode request) throws Exception {
    Evaluator evaluator = request.has("query")
        ? scan((ObjectNode) request.get("query"), request.get("columns").elements().next())
        : transform(request.get("expression").asText());
    var results = new ArrayList<>();
    for (JsonNode record : request.get("records")) {
      var bytes = new ByteEntity(StringUtils.toUtf8(record.asText()));
      try (var rows = JSON.createReader(SCHEMA, bytes, null).read()) {
                Object values = Rig.plain(evaluateInTime(evaluator, rows.next()));
        Rig.DRUID.writeValueAsBytes(values); // fails on a key that is null
        results.add(Map.of("values", values));
      } catch (ExecutionException | TimeoutException error) {
        results.add(Map.of("error", Rig.reason(error.getCause() == null ? error : error.getCause())));
      } catch (RuntimeException | JsonMappingException error) {
        results.add(Map.of("error", Rig.reason(error)));
      }
    }
    return Map.of("results", results);
  }

  /** Druid takes hours to round a far time to a period of months and days, step by step. */
  @SuppressWarnings({"deprecation", "removal"})
  private static List<?> evaluateInTime(Evaluator evaluator, InputRow row) throws Exception {
    var task = new FutureTask<List<?>>(() -> evaluator.evaluate(row));
    var thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(10, TimeUnit.SECONDS);
    } catch (TimeoutException error) {
      thread.stop();
      throw error;
    }
  }

  private static Evaluator transform(String expression) {
    var function = new ExpressionTransform("v", expression, Rig.MACROS).getRowFunction();
    return row -> Arrays.asList(new Object[] {function.eval(row)});
  }

  /** The multi-stage engine also reads EXTERN as a segment of rows. */
  private static Evaluator scan(ObjectNode planned, JsonNode column) throws Exception {
    // The planner has seen that no row can pass.
    if (planned.at("/dataSource/type").asText().equals("inline") && planned.at("/dataSource/rows").isEmpty()) {
      return row -> List.of();
    }
    var signature = Rig.DRUID.treeToValue(planned.at("/dataSource/signature"), RowSignature.class);
    planned.put("dataSource", "records").putObject("context").put("timeout", 0);
    var spec = ScanQueryEngine.makeCursorBuildSpec((ScanQuery) Rig.DRUID.treeToValue(planned, Query.class), null);
    return row -> {
      var segment = new RowBasedSegment<InputRow>(Sequences.simple(List.of(row)), RowAdapters.standardRow(), signature);
      try (var holder = segment.as(CursorFactory.class).makeCursorHolder(spec)) {
        var values = new ArrayList<>();
        for (var cursor = holder.asCursor(); !cursor.isDone(); cursor.advance()) {
          values.add(store(cursor.getColumnSelectorFactory(), column));
        }
        return values;
      }
    };
  }

  /** That engine passes a row on in a frame, which gives each column the type that was planned. */
  static Object store(ColumnSelectorFactory row, JsonNode column) {
    String name = column.get("name").asText();
    var type = ColumnType.fromString(column.get("type").asText());
    // A frame holds no array of JSON, which a table stores as JSON.
    if (type.isArray() && !type.isPrimitiveArray()) {
      return row.makeColumnValueSelector(name).getObject();
    }
    var signature = RowSignature.builder().add(name, type).build();
    var memory = new ArenaMemoryAllocatorFactory(1 << 16);
    var writers = FrameWriters.makeFrameWriterFactory(FrameType.latestRowBased(), memory, signature, List.of(), false);
    try (var writer = writers.newFrameWriter(row)) {
      writer.addSelection();
      var frame = FrameReader.create(signature).makeCursorFactory(Frame.wrap(writer.toByteArray()));
      try (var holder = frame.makeCursorHolder(CursorBuildSpec.FULL_SCAN)) {
        Object value = holder.asCursor().getColumnSelectorFactory().makeColumnValueSelector(name).getObject();
        // A table keeps a multi-value string with no values as NULL.
        return type.equals(ColumnType.STRING) && List.of().equals(value) ? null : value;
      }
    }
  }
}
