package dev.lru.sample;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Starts the sample. Caching needs no {@code @EnableCaching} and no bean; its bounds are in the properties. */
@SpringBootApplication
public class SampleApplication {

    public static void main(String[] args) {
        // Under the "shared" profile H2 opens a port, on every interface unless this system property says otherwise.
        System.setProperty("h2.bindAddress", "127.0.0.1");
        SpringApplication.run(SampleApplication.class, args);
    }
}
