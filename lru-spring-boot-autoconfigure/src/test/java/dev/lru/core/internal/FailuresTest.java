package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lru.core.load.Failures;
import jakarta.persistence.EntityNotFoundException;
import jakarta.persistence.NoResultException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.orm.ObjectRetrievalFailureException;
import org.springframework.orm.jpa.JpaObjectRetrievalFailureException;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.DisabledException;
import org.springframework.security.authentication.InternalAuthenticationServiceException;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.server.ResponseStatusException;

@SuppressWarnings("serial")
class FailuresTest {

    @ResponseStatus(HttpStatus.GONE)
    static class Withdrawn extends RuntimeException {}

    @ResponseStatus(code = HttpStatus.SERVICE_UNAVAILABLE)
    static class ServerNotFound extends RuntimeException {}

    static class LeaderNotFoundException extends RuntimeException {}

    static class Broken extends RuntimeException {
        public int status() {
            throw new IllegalStateException();
        }
    }

    static final List<Throwable> ANSWERS = List.of(
            new UsernameNotFoundException("ann"),
            new DisabledException("ann"),
            new AccessDeniedException("no"),
            new SecurityException(),
            catchThrowable(() -> Optional.empty().orElseThrow()),
            catchThrowable(() -> Optional.empty().orElseThrow(() -> new NoSuchElementException("book 7"))),
            new NoSuchFileException("cover"),
            new EntityNotFoundException() {},
            new EntityNotFoundException(),
            new NoResultException(),
            new EmptyResultDataAccessException(1),
            new JpaObjectRetrievalFailureException(new EntityNotFoundException()),
            new ObjectRetrievalFailureException(String.class, 1),
            new UncheckedIOException(new FileNotFoundException()),
            new CompletionException(new HttpClientErrorException(HttpStatus.NOT_FOUND)),
            new HttpClientErrorException(HttpStatusCode.valueOf(499)),
            WebClientResponseException.create(409, "", null, null, null),
            new ResponseStatusException(HttpStatus.BAD_REQUEST),
            new Withdrawn() {});

    static final List<Throwable> OUTAGES = List.of(
            new IllegalStateException("not found"),
            new TimeoutException(),
            new NoSuchElementException("Timeout waiting for idle object"),
            catchThrowable(() -> Optional.of(1).map(id -> new ArrayDeque<>().remove())),
            new IllegalStateException("No connection", new NoSuchElementException("Pool exhausted")),
            new CannotGetJdbcConnectionException("", new SQLException(new FileNotFoundException("client.key"))),
            new ResourceAccessException("", new FileNotFoundException("trust store")),
            new LeaderNotFoundException(),
            new UnknownHostException(),
            new ResourceAccessException("", new ConnectException()),
            new CannotGetJdbcConnectionException("", new SQLException("", "08001", 404)),
            new QueryTimeoutException(""),
            new InternalAuthenticationServiceException("", new IOException()),
            new NoSuchBeanDefinitionException("source"),
            new ClassNotFoundException(),
            new HttpServerErrorException(HttpStatus.BAD_GATEWAY),
            new HttpClientErrorException(HttpStatus.REQUEST_TIMEOUT),
            WebClientResponseException.create(429, "", null, null, null),
            new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "", new NoSuchElementException()),
            new ServerNotFound(),
            new Broken());

    @ParameterizedTest
    @FieldSource("ANSWERS")
    void notFoundDeniedAndA4xxAreAnswers(Throwable failure) {
        assertThat(Failures.isAnswer(failure)).isTrue();
    }

    @ParameterizedTest
    @FieldSource("OUTAGES")
    void anythingElseIsAnOutage(Throwable failure) {
        assertThat(Failures.isAnswer(failure)).isFalse();
    }

    @Test
    void causesThatFormACycleEnd() {
        Exception first = new Exception();
        first.initCause(new Exception(first));

        assertThat(Failures.isAnswer(first)).isFalse();
    }
}
