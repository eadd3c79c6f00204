package dev.lru.actuate;

import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** A request that the operator must correct. Boot hands its message to JMX clients. */
final class RefusedRequestException extends InvalidEndpointRequestException {

    private static final long serialVersionUID = 1L;

    private final int httpStatus;

    private RefusedRequestException(int httpStatus, String message) {
        super(message, message);
        this.httpStatus = httpStatus;
    }

    static RefusedRequestException badRequest(String message) {
        return new RefusedRequestException(WebEndpointResponse.STATUS_BAD_REQUEST, message);
    }

    static RefusedRequestException notFound(String message) {
        return new RefusedRequestException(WebEndpointResponse.STATUS_NOT_FOUND, message);
    }

    int httpStatus() {
        return httpStatus;
    }
}
