// SPDX-License-Identifier: MIT
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.joda.time.DateTimeZone;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;

/** Answers lines of "format|parse, pattern, zone, value", with moments as epoch milliseconds. */
public class JodaOracle {
  static String answer(String[] question) {
    DateTimeFormatter formatter =
        DateTimeFormat.forPattern(question[1])
            .withLocale(Locale.ENGLISH)
            .withZone(DateTimeZone.forID(question[2]));
    try {
      if (question[0].equals("format")) {
        return formatter.print(Long.parseLong(question[3]));
      }
      return Long.toString(formatter.parseMillis(question[3]));
    } catch (IllegalArgumentException error) {
      return "";
    }
  }

  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> System.out.println(answer(line.split("\t", -1))));
  }
}
