ARG GO_IMAGE=golang:1.27.3-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /unscripted ./cmd/unscripted && .ci/notices > /NOTICES.txt

FROM ${BASE_IMAGE}
# Without a font, text has no size, and a page cannot be laid out.
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium-headless-shell ca-certificates fonts-liberation \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home unscripted
COPY --from=build /unscripted /usr/local/bin/unscripted
# Debian's packages keep their own notices beside this one.
COPY --from=build /NOTICES.txt /usr/share/doc/unscripted/NOTICES.txt

# A container's default seccomp profile denies Chromium's sandbox its namespaces.
# The program then confines the browser itself; see docs/reference/deployment.md.
ENV UNSCRIPTED_NO_SANDBOX=true
USER 10001
WORKDIR /home/unscripted
# No init process comes first: it would hold a copy of the key's variable. The program reaps the browser's processes.
ENTRYPOINT ["unscripted"]
