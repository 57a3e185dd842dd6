FROM debian:12 AS build
WORKDIR /source
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY scripts/install-dependencies scripts/install-toolchain scripts/
RUN scripts/install-dependencies build && scripts/install-toolchain
COPY . .
RUN scripts/build build -DSCD_TESTS=OFF && cpack --config build/CPackConfig.cmake -B /package

FROM debian:12-slim
COPY --from=build /package/*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && install -d -o scd-gateway /var/lib/scd-gateway
USER scd-gateway
WORKDIR /var/lib/scd-gateway
ENV SCD_GATEWAY_LISTEN=0.0.0.0:1433
EXPOSE 1433
ENTRYPOINT ["scd-gateway"]
CMD ["serve"]
