// SPDX-License-Identifier: MIT

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import org.apache.druid.query.scan.ScanQuery;
import org.apache.druid.query.scan.ScanQueryEngine;
import org.apache.druid.segment.CursorFactory;
import org.apache.druid.segment.RowAdapters;
import org.apache.druid.segment.RowBasedSegment;
import org.apache.druid.segment.Segment;
import org.apache.druid.segment.column.RowSignature;

/**
 * Runs a planned scan "query", with any UNNEST, on the file in "data", which its own input format
 * reads. Each of the "results" is for one record: {"rows": [{COLUMN: VALUE}…]} or {"error": …}.
 */
public final class Statement {
  public static void main(String[] arguments) throws Exception {
    Rig.serve(Statement::answer);
  }

  private static Object answer(JsonNode request) throws Exception {
    var planned = (ObjectNode) request.get("query");
    ObjectNode parent = planned;
    String key = "dataSource";
    for (; parent.get(key).has("base"); key = "base") {
      parent = (ObjectNode) parent.get(key);
    }
    JsonNode external = parent.get(key);
    // Groups, and the join that an UNNEST of a constant becomes, need more of Druid than runs here.
    if (!planned.get("queryType").asText().equals("scan") || external.has("query") || external.has("left")) {
      return Map.of();
    }
    // The planner has seen that no row can pass.
    if (external.get("type").asText().equals("inline") && external.get("rows").isEmpty()) {
      return Map.of("results", List.of());
    }
    parent.put(key, "records");
    planned.putObject("context").put("timeout", 0);

    var query = (ScanQuery) Rig.DRUID.treeToValue(planned, Query.class);
    var signature = Rig.DRUID.treeToValue(external.get("signature"), RowSignature.class);
    var format = Rig.DRUID.treeToValue(external.get("inputFormat"), InputFormat.class);
    var schema = new InputRowSchema(
        new TimestampSpec("__time", "auto", DateTimes.EPOCH), DimensionsSpec.EMPTY, ColumnsFilter.all());
    var bytes = new ByteEntity(StringUtils.toUtf8(request.get("data").asText()));
    var results = new ArrayList<>();
    try (var records = format.createReader(schema, bytes, null).read()) {
      while (records.hasNext()) {
        try {
          results.add(Map.of("rows", scan(query, signature, records.next(), request.get("columns"))));
        } catch (RuntimeException | AssertionError error) {
          results.add(Map.of("error", Rig.reason(error)));
        }
      }
    }
    return Map.of("results", results);
  }

  private static List<Object> scan(ScanQuery query, RowSignature signature, InputRow record, JsonNode columns) {
    Segment base = new RowBasedSegment<InputRow>(Sequences.simple(List.of(record)), RowAdapters.standardRow(), signature);
    Segment segment = query.getDataSource().createSegmentMapFunction(query).apply(Optional.of(base)).orElseThrow();
    var rows = new ArrayList<>();
    try (var holder = segment.as(CursorFactory.class).makeCursorHolder(ScanQueryEngine.makeCursorBuildSpec(query, null))) {
      for (var cursor = holder.asCursor(); cursor != null && !cursor.isDone(); cursor.advance()) {
        var selectors = cursor.getColumnSelectorFactory();
        var row = new LinkedHashMap<>();
        columns.properties().forEach(
            column -> row.put(column.getKey(), Rig.plain(Engine.store(selectors, column.getValue()))));
        rows.add(row);
      }
    }
    return rows;
  }
}
