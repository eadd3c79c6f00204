package dev.lru.sample.book;

import java.util.concurrent.ThreadPoolExecutor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@Configuration(proxyBeanMethods = false)
class PrefetchConfiguration {

    private static final int MAX_WAITING = 16;

    /** One thread and a short queue. A prefetch is only a guess, so under load the oldest guess is dropped. */
    @Bean(defaultCandidate = false)
    ThreadPoolTaskExecutor prefetchExecutor() {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setQueueCapacity(MAX_WAITING);
        executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardOldestPolicy());
        return executor;
    }
}
