package dev.lru.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class StartUpTest {

    @Test
    void startsHealthyWithNoWarningAndNeverCallsRedis(CapturedOutput log) throws IOException {
        try (ServerSocketChannel redis = ServerSocketChannel.open()) {
            redis.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .configureBlocking(false);

            try (ConfigurableApplicationContext sample = SpringApplication.run(
                    SampleApplication.class,
                    "--server.port=0",
                    "--spring.data.redis.port=" + redis.socket().getLocalPort())) {
                RunningSample.clientOf(sample)
                        .get()
                        .uri("/actuator/health")
                        .exchange()
                        .expectBody()
                        .jsonPath("status")
                        .isEqualTo("UP");
            }

            assertThat(redis.accept()).as("a connection to Redis").isNull();
            assertThat(log.getOut()).contains("Started ").doesNotContain(" WARN ", " ERROR ");
        }
    }
}
