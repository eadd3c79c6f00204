package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Starts an application with the audit, and reads what it reports. */
@ExtendWith(OutputCaptureExtension.class)
abstract class AuditTestBase {

    private static final String WARNING = "Caching may not work as intended";

    final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AopAutoConfiguration.class, LruAutoConfiguration.class, LruAuditAutoConfiguration.class));

    CapturedOutput output;

    @BeforeEach
    void capture(CapturedOutput captured) {
        output = captured;
    }

    static String failureOf(ApplicationContextRunner application) {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        application.run(context -> failure.set(context.getStartupFailure()));
        assertThat(failure.get()).isInstanceOf(CacheAuditException.class);
        return failure.get().getMessage();
    }

    String warningOf(ApplicationContextRunner application) {
        String logged = logOf(application);
        assertThat(logged).containsOnlyOnce(WARNING);
        return logged.substring(logged.indexOf(WARNING));
    }

    void assertSilent(ApplicationContextRunner application) {
        assertThat(logOf(application)).doesNotContain(WARNING, "Cannot read the class file", "Skipped a check");
    }

    private String logOf(ApplicationContextRunner application) {
        int before = output.getAll().length();
        application.run(context -> assertThat(context).hasNotFailed());
        return output.getAll().substring(before);
    }
}
