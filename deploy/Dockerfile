# One image for the server and for workers. Its context is an unpacked release.
FROM eclipse-temurin:25-jdk-noble
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ccache g++ git make procps python3 \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o 1000 -g 1000 /state
COPY . /opt/paceproof
ENV PATH=/opt/paceproof/bin:$PATH PACEPROOF_HOME=/state NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 1000:1000
ENTRYPOINT ["paceproof"]
