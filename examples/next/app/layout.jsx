import { SaysoProvider } from 'sayso/react';

export const metadata = { title: 'Kitchen timer' };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <SaysoProvider mode="launcher" runtime="/sayso/">
          {children}
        </SaysoProvider>
      </body>
    </html>
  );
}
