package dev.lru.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContextManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The project that a reader has after copying a page's files. It is the thread's class path until it is closed. */
final class RecipeProject implements AutoCloseable {

    private static final String GENERATED_APPLICATION = """
            package shop;

            @org.springframework.boot.autoconfigure.SpringBootApplication
            class ShopApplication {}
            """;

    /** The library's tests have R2DBC and part of Spring Security on their class path, and a reader has neither. */
    private static final String TEST_SETTINGS = """
            server.address=127.0.0.1
            server.port=0
            spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration,\\
              org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration,\\
              org.springframework.boot.autoconfigure.security.servlet.SecurityFilterAutoConfiguration,\\
              org.springframework.boot.autoconfigure.security.reactive.ReactiveSecurityAutoConfiguration
            """;

    private final URLClassLoader classes;
    private final ClassLoader formerClasses;

    RecipeProject(Page page, Path directory, String... changedSettings) throws IOException {
        List<String> settings = page.code("properties").toList();
        Files.writeString(
                directory.resolve("application.properties"),
                settings.get(0) + TEST_SETTINGS + String.join("\n", changedSettings));
        Files.writeString(directory.resolve("application-shared.properties"), settings.get(1));
        compile(
                Stream.concat(Stream.of(GENERATED_APPLICATION), page.code("java"))
                        .toList(),
                directory);
        classes = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader());
        formerClasses = ClassUtils.overrideThreadContextClassLoader(classes);
    }

    private static void compile(List<String> sources, Path directory) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-parameters", "-proc:none", "-d", directory.toString()));
        for (String source : sources) {
            Path file = Files.createTempFile(directory, "Source", ".java");
            arguments.add(Files.writeString(file, source).toString());
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors::toString).isZero();
    }

    ConfigurableApplicationContext start(String... arguments) throws ClassNotFoundException {
        return SpringApplication.run(classes.loadClass("shop.ShopApplication"), arguments);
    }

    /** Takes the steps that JUnit's Spring extension takes. */
    void runTest(String className, String methodName) throws Exception {
        Class<?> type = classes.loadClass(className);
        Object test = BeanUtils.instantiateClass(type);
        Method method = type.getDeclaredMethod(methodName);
        ReflectionUtils.makeAccessible(method);
        TestContextManager spring = new TestContextManager(type);
        try {
            spring.prepareTestInstance(test);
            spring.beforeTestMethod(test, method);
            spring.beforeTestExecution(test, method);
            ReflectionUtils.invokeMethod(method, test);
            spring.afterTestExecution(test, method, null);
            spring.afterTestMethod(test, method, null);
        } finally {
            spring.getTestContext().markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
        }
    }

    @Override
    public void close() throws IOException {
        ClassUtils.overrideThreadContextClassLoader(formerClasses);
        classes.close();
    }
}
