import react from '@vitejs/plugin-react';
import sayso from 'sayso/vite';

export default { plugins: [react(), sayso()] };
