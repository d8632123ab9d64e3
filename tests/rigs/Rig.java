// SPDX-License-Identifier: MIT

import com.fasterxml.jackson.databind.InjectableValues;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.druid.guice.BuiltInTypesModule;
import org.apache.druid.guice.ExpressionModule;
import org.apache.druid.jackson.DefaultObjectMapper;
import org.apache.druid.math.expr.ExprMacroTable;
import org.apache.druid.math.expr.ExpressionProcessing;
import org.apache.druid.segment.nested.StructuredData;

/** What every harness of druid.py shares. It compiles against each release that druid.py names. */
public final class Rig {
  /** Reads and writes Druid's specs and queries. */
  public static final ObjectMapper DRUID = new DefaultObjectMapper();
  /** What DRUID hands to constructors. A harness may add to it. */
  public static final InjectableValues.Std INJECTED = new InjectableValues.Std();
  /** The functions that a server has without extensions, but for lookup. */
  public static final ExprMacroTable MACROS;

  static {
    ExpressionProcessing.initializeForTests();
    BuiltInTypesModule.registerHandlersAndSerde();
    DRUID.registerModules(BuiltInTypesModule.getJacksonModulesList());
    MACROS = new ExprMacroTable(ExpressionModule.EXPR_MACROS.stream().map(Rig::macro).toList());
    INJECTED.addValue(ExprMacroTable.class, MACROS).addValue(ObjectMapper.class, DRUID);
    DRUID.setInjectableValues(INJECTED);
  }

  private static ExprMacroTable.ExprMacro macro(Class<? extends ExprMacroTable.ExprMacro> type) {
    var constructor = type.getConstructors()[0];
    try {
      return type.cast(
          constructor.getParameterCount() == 0 ? constructor.newInstance() : constructor.newInstance(DRUID));
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  public static void serve(Lines.Handler handler) throws Exception {
    Lines.serve(handler);
  }

  public static String reason(Throwable error) {
    return Lines.reason(error);
  }

  /** A value of a row, with lists and maps for Druid's arrays and nested data. */
  public static Object plain(Object value) {
    value = StructuredData.unwrap(value);
    if (value instanceof Object[] items) {
      value = Arrays.asList(items);
    }
    if (value instanceof List<?> items) {
      var list = new ArrayList<>();
      items.forEach(item -> list.add(plain(item)));
      return list;
    }
    if (value instanceof Map<?, ?> members) {
      var map = new LinkedHashMap<>();
      members.forEach((key, member) -> map.put(key, plain(member)));
      return map;
    }
    return value;
  }
}
