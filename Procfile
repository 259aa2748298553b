web: python -m coordlab serve --host 0.0.0.0 --port $PORT
