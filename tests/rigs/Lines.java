// SPDX-License-Identifier: MIT

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;

/** The Java side of java.py. It needs Jackson on the class path. */
public final class Lines {
  // NaN stays a number, and half a surrogate pair survives, as Python's reader has them.
  private static final ObjectMapper LINES = JsonMapper.builder()
      .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
      .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
      .build();

  public interface Handler {
    Object answer(JsonNode request) throws Exception;
  }

  /** Answers each line of the standard input, until it ends. */
  public static void serve(Handler handler) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    var requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = requests.readLine()) != null; ) {
      String answer;
      try {
        answer = LINES.writeValueAsString(handler.answer(LINES.readTree(line)));
      } catch (Exception | AssertionError | StackOverflowError | OutOfMemoryError error) {
        answer = LINES.writeValueAsString(Map.of("rejected", reason(error)));
      }
      answers.println(answer);
      answers.flush();
    }
    System.exit(0);
  }

  /** The first cause, in short. */
  public static String reason(Throwable error) {
    while (error.getCause() != null && error.getCause() != error) {
      error = error.getCause();
    }
    String text = error.getClass().getSimpleName() + ": " + error.getMessage();
    return text.substring(0, Math.min(text.length(), 300));
  }
}
