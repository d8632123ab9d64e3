// SPDX-License-Identifier: MIT

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.druid.data.input.ColumnsFilter;
import org.apache.druid.data.input.InputFormat;
import org.apache.druid.data.input.InputRow;
import org.apache.druid.data.input.InputRowSchema;
import org.apache.druid.data.input.impl.ByteEntity;
import org.apache.druid.data.input.impl.DimensionsSpec;
import org.apache.druid.data.input.impl.TimestampSpec;
import org.apache.druid.java.util.common.DateTimes;
import org.apache.druid.java.util.common.StringUtils;
import org.apache.druid.java.util.common.guava.Sequences;
import org.apache.druid.query.Query;
import org.apache.druid.query.context.ResponseContext;
import org.apache.druid.query.scan.ScanQuery;
import org.apache.druid.query.scan.ScanQueryEngine;
import org.apache.druid.segment.RowAdapters;
import org.apache.druid.segment.RowBasedSegment;
import org.apache.druid.segment.column.RowSignature;
import org.apache.druid.segment.transform.ExpressionTransform;

/**
 * Evaluates, on each of the JSON texts in "records", the "expression" of a transform or a planned
 * scan "query". Each of the "results" is {"value": …} or {"error": …}; a query's value is its rows.
 */
public final class Engine {
  private static final InputRowSchema SCHEMA = new InputRowSchema(
      new TimestampSpec("__time", "auto", DateTimes.EPOCH), DimensionsSpec.EMPTY, ColumnsFilter.all());
  private static final InputFormat JSON = Rig.DRUID.convertValue(Map.of("type", "json"), InputFormat.class);

  private interface Evaluator {
    Object evaluate(InputRow row);
  }

  public static void main(String[] arguments) throws Exception {
    Rig.serve(Engine::answer);
  }

  private static Object answer(JsonNode request) throws Exception {
    Evaluator evaluator = request.has("query")
        ? scan((ObjectNode) request.get("query"))
        : new ExpressionTransform("v", request.get("expression").asText(), Rig.MACROS).getRowFunction()::eval;
    var results = new ArrayList<>();
    for (JsonNode record : request.get("records")) {
      var bytes = new ByteEntity(StringUtils.toUtf8(record.asText()));
      try (var rows = JSON.createReader(SCHEMA, bytes, null).read()) {
        results.add(Collections.singletonMap("value", Rig.plain(evaluator.evaluate(rows.next()))));
      } catch (RuntimeException | OutOfMemoryError error) {
        results.add(Map.of("error", Rig.reason(error)));
      }
    }
    return Map.of("results", results);
  }

  /** The multi-stage engine also reads EXTERN as a segment of rows. */
  private static Evaluator scan(ObjectNode planned) throws Exception {
    var signature = Rig.DRUID.treeToValue(planned.at("/dataSource/signature"), RowSignature.class);
    planned.put("dataSource", "records").putObject("context").put("timeout", 0);
    var query = (ScanQuery) Rig.DRUID.treeToValue(planned, Query.class);
    return row -> {
      var segment = new RowBasedSegment<InputRow>(Sequences.simple(List.of(row)), RowAdapters.standardRow(), signature);
      var rows = new ArrayList<Object>();
      for (var batch : new ScanQueryEngine().process(query, segment, ResponseContext.createEmpty(), null).toList()) {
        rows.addAll((List<?>) batch.getEvents());
      }
      return rows;
    };
  }
}
