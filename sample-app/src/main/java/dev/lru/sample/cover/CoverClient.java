package dev.lru.sample.cover;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/**
 * An HTTP response cache. The bound, the lifetimes and the time-outs are in {@code application.properties}.
 *
 * <ul>
 *   <li>A 200 with an image is cached.
 *   <li>A 404 is cached as an empty result, for {@code expire-nulls-after}.
 *   <li>Anything else throws, so it is never cached, and {@code stale-if-error} serves the last good answer.
 * </ul>
 *
 * <p>The id is the whole key, and the origin's {@code Cache-Control} is not read, because covers are public and the
 * same for everybody. If your response depends on the user or the language, make those arguments too.
 */
@Component
class CoverClient {

    /** The cache's bound limits what is kept. This limits what is read. */
    static final int MAX_IMAGE_BYTES = 512 * 1024;

    private static final List<MediaType> IMAGE_TYPES = List.of(MediaType.IMAGE_PNG, MediaType.IMAGE_JPEG);

    private final RestClient http;
    private final Environment environment;

    CoverClient(RestClient.Builder http, Environment environment) {
        this.http = http.build();
        this.environment = environment;
    }

    /** With {@code sync}, callers who miss together make one request. */
    @Cacheable(cacheNames = "covers", sync = true)
    public Optional<Cover> find(long bookId) {
        // Looked up late only because the sample is its own origin, whose port is unknown until the server is up.
        String url = environment.getRequiredProperty("sample.cover-url");
        return http.get()
                .uri(url, bookId)
                .headers(headers -> headers.setAccept(IMAGE_TYPES))
                .exchangeForRequiredValue((request, response) -> read(response));
    }

    private static Optional<Cover> read(ClientHttpResponse response) throws IOException {
        if (response.getStatusCode().isSameCodeAs(HttpStatus.NOT_FOUND)) {
            return Optional.empty();
        }
        if (!response.getStatusCode().isSameCodeAs(HttpStatus.OK)) {
            throw new RestClientException("The origin answered " + response.getStatusCode());
        }
        MediaType type = response.getHeaders().getContentType();
        if (type == null || !type.isPresentIn(IMAGE_TYPES)) {
            throw new RestClientException("The origin sent " + type + ", not one of " + IMAGE_TYPES);
        }
        byte[] image = response.getBody().readNBytes(MAX_IMAGE_BYTES + 1);
        if (image.length > MAX_IMAGE_BYTES) {
            throw new RestClientException("The origin sent more than " + MAX_IMAGE_BYTES + " bytes");
        }
        return Optional.of(new Cover(type.toString(), image));
    }
}
