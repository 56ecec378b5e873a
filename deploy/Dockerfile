# From the repository's root:
#   docker build -f deploy/Dockerfile -t ravelin:0.1.1 .

# Both stages are one Debian release, so that the binary finds the glibc that it was linked with.
FROM rust:1.95-slim-trixie AS build
# Python is for the scripts, C++ for Luau, and Brotli and npm for the game for browsers.
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends python3 g++ brotli npm
WORKDIR /src
COPY . .
# A cache mount is not part of the layer, so the binary is copied out of it.
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/src/target,sharing=locked \
    python3 scripts/notices --out /notices ravelin \
    && scripts/build-web --out /web -- --locked -p ravelin-game \
    && cargo build --release --locked -p ravelin && cp target/release/ravelin /ravelin

FROM debian:trixie-slim
# A new named volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data ravelin \
    && install -d -o ravelin -g ravelin -m 700 /data
COPY LICENSE-* /usr/share/doc/ravelin/
COPY --from=build /notices/ /usr/share/doc/ravelin/
# The server finds the game for browsers beside its own file.
COPY --from=build /ravelin /opt/ravelin/ravelin
COPY --from=build /web/ /opt/ravelin/web/
RUN ln -s /opt/ravelin/ravelin /usr/local/bin/ravelin
# A number, because Kubernetes cannot tell from a name that a user is not root.
USER 10001:10001
VOLUME /data
EXPOSE 7777/tcp 7777/udp
ENTRYPOINT ["ravelin"]
# Run it with `--stop-timeout 75`: the last save waits up to 60 s for a database that is away.
CMD ["serve", "--data", "/data", "--listen", "[::]:7777"]
