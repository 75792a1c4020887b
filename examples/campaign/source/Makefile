CFLAGS = -O2 -Wall

engine: src/http.o src/model.o src/kernel.o
	$(CC) -o $@ $^

src/%.o: src/%.c src/engine.h
	$(CC) $(CFLAGS) -c -o $@ $<
