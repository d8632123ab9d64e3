// SPDX-License-Identifier: MIT

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.burt.jmespath.jackson.JacksonRuntime;
import java.util.ArrayList;
import java.util.Map;

/** Evaluates an expression on records, each given as its text, with jmespath-jackson. */
public final class Jackson {
  public static void main(String[] arguments) throws Exception {
    var mapper = new ObjectMapper();
    var runtime = new JacksonRuntime();
    Lines.serve(request -> {
      var expression = runtime.compile(request.get("expression").asText());
      var results = new ArrayList<Object>();
      for (JsonNode record : request.get("records")) {
        try {
          JsonNode value = expression.search(mapper.readTree(record.asText()));
          results.add(Map.of("json", mapper.writeValueAsString(value)));
        } catch (RuntimeException error) {
          results.add(Map.of("failed", Lines.reason(error)));
        }
      }
      return Map.of("results", results);
    });
  }
}
