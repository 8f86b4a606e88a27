# docker build --tag kedge:0.1.0 .
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked --package kedge && cp target/release/kedge /kedge

# Kedge renders Cilium with `helm template`.
FROM rust:1.95-trixie AS helm
ARG TARGETARCH
ARG HELM=helm-v4.2.0-linux-$TARGETARCH.tar.gz
RUN curl --fail --silent --show-error --remote-name-all \
        "https://get.helm.sh/$HELM" "https://get.helm.sh/$HELM.sha256sum" \
    && sha256sum --check "$HELM.sha256sum" \
    && tar --extract --file "$HELM" --strip-components 1 --no-same-owner "linux-$TARGETARCH/helm"

FROM debian:trixie-slim
# The AWS SDK trusts the system's certificates, of which this base has none.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=helm /helm /usr/local/bin/helm
COPY --from=build /kedge /usr/local/bin/kedge
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["kedge"]
