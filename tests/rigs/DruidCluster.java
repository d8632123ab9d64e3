// SPDX-License-Identifier: MIT

package org.apache.druid.cli; // whose protected methods it calls

import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.servlet.GuiceFilter;
import java.io.Reader;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.druid.guice.RuntimeInfoModule;
import org.apache.druid.guice.StartupInjectorBuilder;
import org.apache.druid.guice.annotations.RemoteChatHandler;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.FilterHolder;
import org.eclipse.jetty.servlet.ServletHandler;

/**
 * ZooKeeper and Druid's services in one JVM, which then loads and compiles their classes once.
 * The arguments are ZooKeeper's file, and then a file NAME.properties for each class CliNAME.
 */
public class DruidCluster {
  /** Guice's filters would all route by a static field, which the next service overwrites. */
  static void keepRoutes(Injector service, Server jetty) throws Exception {
    Field routes = GuiceFilter.class.getDeclaredField("injectedPipeline");
    routes.setAccessible(true);
    for (Handler handler : jetty.getChildHandlersByClass(ServletHandler.class)) {
      for (FilterHolder holder : ((ServletHandler) handler).getFilters()) {
        if (holder.getFilter() instanceof GuiceFilter filter) {
          routes.set(filter, service.getInstance(routes.getType()));
        }
      }
    }
  }

  static void start(Path file) throws Exception {
    String name = "org.apache.druid.cli.Cli" + file.getFileName().toString().split("\\.")[0];
    ServerRunnable command = (ServerRunnable) Class.forName(name).getConstructor().newInstance();
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      properties.load(reader);
    }
    new StartupInjectorBuilder().withProperties(properties).withExtensions()
        .add(new RuntimeInfoModule()).build().injectMembers(command);
    Injector service = command.makeInjector(command.getNodeRoles(properties));
    command.initLifecycle(service);
    keepRoutes(service, service.getInstance(command instanceof CliIndexer
        ? Key.get(Server.class, RemoteChatHandler.class) : Key.get(Server.class)));
  }

  public static void main(String[] files) throws Exception {
    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    new Thread(() -> ZooKeeperServerMain.main(new String[] {files[0]})).start();
    for (int i = 1; i < files.length; i++) {
      start(Path.of(files[i]));
    }
  }
}
