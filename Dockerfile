# docker build --tag kedge:0.1.0 .
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked --package kedge && cp target/release/kedge /kedge

FROM debian:trixie-slim
# The AWS SDK trusts the system's certificates, of which this base has none.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /kedge /usr/local/bin/kedge
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["kedge"]
