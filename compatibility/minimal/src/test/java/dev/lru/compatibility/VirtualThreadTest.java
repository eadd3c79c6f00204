package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.core.task.AsyncTaskExecutor;

@SpringBootTest
@EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "Virtual threads came with JDK 21")
class VirtualThreadTest {

    /** The build gives virtual threads one carrier. If a waiter kept it, the thread that ends the load would not run. */
    @Test
    void waitingForALoadLeavesTheCarrierFree(@Autowired Titles titles, @Autowired AsyncTaskExecutor executor) {
        CompletableFuture<String> load = new CompletableFuture<>();
        List<CompletableFuture<String>> callers = Stream.generate(
                        () -> executor.submitCompletable(() -> titles.findOnce(1, load::join)))
                .limit(100)
                .toList();

        executor.execute(() -> load.complete(Thread.currentThread().toString()));

        assertThat(callers)
                .allSatisfy(caller -> assertThat(caller)
                        .succeedsWithin(Duration.ofSeconds(30))
                        .asString()
                        .startsWith("VirtualThread"));
    }
}
