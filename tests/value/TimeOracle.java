// SPDX-License-Identifier: MIT
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** Answers lines of "format|parse, pattern, zone, value", separated by tabs, as the JDK does. */
public class TimeOracle {
  static String answer(String[] question) {
    DateTimeFormatter formatter =
        DateTimeFormatter.ofPattern(question[1], Locale.US).withZone(ZoneId.of(question[2]));
    try {
      if (question[0].equals("format")) {
        return formatter.format(Instant.parse(question[3]));
      }
      return Instant.from(formatter.withResolverStyle(ResolverStyle.SMART).parse(question[3])).toString();
    } catch (DateTimeException error) {
      return "";
    }
  }

  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> System.out.println(answer(line.split("\t", -1))));
  }
}
